//Bina Binary
#include<iostream>
using namespace std;
int b[8][8],k;
bool ok(int r,int c){
  for(int i=0;i<r;i++){
    int d=r-i;
    if(b[i][c])return false;
    if(c>=d&&b[i][c-d])return false;
    if(c+d<8&&b[i][c+d])return false;
  }
  return true;
}
void go(int r){
  if(r==8){
    cout<<"solution "<<++k<<endl;
    for(int i=0;i<8;i++){
      cout<<b[i][0];
      for(int j=1;j<8;j++)cout<<" "<<b[i][j];
      cout<<endl;
    }
    return;
  }
  for(int c=0;c<8;c++)
    if(ok(r,c)){b[r][c]=1;go(r+1);b[r][c]=0;}
}
int main(){go(0);}
